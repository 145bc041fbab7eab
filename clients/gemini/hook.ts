import { start } from '../start.ts';
import { answer } from './dialect.ts';

start('gemini', answer);

import { start } from '../start.ts';
import { answer } from './dialect.ts';

start('copilot-cli', answer);

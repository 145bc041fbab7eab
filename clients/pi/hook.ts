import { runHook } from '../run-hook.ts';
import { answer } from './dialect.ts';

runHook('pi', answer);

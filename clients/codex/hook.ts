import { runHook } from '../run-hook.ts';
import { answer } from './dialect.ts';

runHook('codex', answer);

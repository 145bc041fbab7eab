import type { Task } from '../types.ts';
import { codingTasks } from './coding.ts';
import exact from './exact.json';
import prompts from './prompts.json';
import { repoTasks } from './repos.ts';

const promptTasks = (): Task[] => Object.entries(prompts).map(([id, prompt]) => ({ id, group: 'prompts', prompt }));

const exactTasks = (): Task[] =>
  Object.entries(exact).map(([id, { question, answer }]) => ({
    id,
    group: 'exact',
    prompt: `${question}\n\nEnd your reply with a line of the form "ANSWER: value", with no unit or other words.`,
    answer,
  }));

export const SUITES = new Map<string, () => Task[]>([
  ['prompts', promptTasks],
  ['problems', () => [...exactTasks(), ...codingTasks()]],
  ['repos', repoTasks],
]);

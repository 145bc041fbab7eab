export const INSTRUCTIONS = 'instructions/tersel.instructions.md';

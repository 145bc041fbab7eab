import type { Slot, Task } from './types.ts';

export interface Job<A> {
  task: Task;
  arm: A;
  slot: Slot;
}

/**
 * The runs still to do. A task's arms run back to back, so a stop leaves whole pairs. The arm that goes first
 * rotates, because it pays to warm the prompt cache for the others.
 */
export function schedule<A extends { name: string }>(
  tasks: readonly Task[],
  arms: readonly A[],
  repeats: number,
  done: readonly Slot[],
): Job<A>[] {
  const keyOf = ({ task, arm, repeat }: Slot): string => JSON.stringify([task, arm, repeat]);
  const finished = new Set(done.map(keyOf));
  const round = (repeat: number): Job<A>[] =>
    tasks.flatMap((task, index) => {
      const first = (index + repeat - 1) % arms.length;
      const order = [...arms.slice(first), ...arms.slice(0, first)];
      return order.map((arm) => ({ task, arm, slot: { task: task.id, arm: arm.name, repeat } }));
    });
  return Array.from({ length: repeats }, (_, index) => round(index + 1))
    .flat()
    .filter(({ slot }) => !finished.has(keyOf(slot)));
}

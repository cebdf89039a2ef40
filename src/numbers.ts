export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0
}

export const median = (values: readonly number[]): number => quantile(values, 0.5)

export function shareOf<Item>(items: readonly Item[], test: (item: Item, index: number) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length
}

/** Splits a list before each item that `startsNew` picks. */
export function runsOf<Item>(items: readonly Item[], startsNew: (item: Item, previous: Item, index: number) => boolean): Item[][] {
  const runs: Item[][] = []
  for (const [index, item] of items.entries()) {
    if (index === 0 || startsNew(item, items[index - 1]!, index)) runs.push([item])
    else runs.at(-1)!.push(item)
  }
  return runs
}

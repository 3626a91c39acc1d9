/** A list with an item put in or taken out. */
export function toggled<T>(list: readonly T[], item: T, isIn: boolean): T[] {
  return [...list.filter((each) => each !== item), ...(isIn ? [item] : [])];
}

/** The same, in the order of all the items that it may hold. */
export function toggledAmong<T>(all: readonly T[], list: readonly unknown[], item: T, isIn: boolean): T[] {
  return all.filter((each) => (each === item ? isIn : list.includes(each)));
}

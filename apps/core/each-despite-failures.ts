/** Works on the items in turn. One that fails holds up no other, and the first error is thrown at the end. */
export async function eachDespiteFailures<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = []
  for (const item of items) await work(item).catch((error: unknown) => errors.push(error))
  if (errors.length > 0) throw errors[0]
}

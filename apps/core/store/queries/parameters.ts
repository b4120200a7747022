/** The values of a statement that is put together from parts. */
export class Parameters {
  readonly values: unknown[] = []

  /** SQL that stands for `value`. */
  add(value: unknown, type: string): string {
    return `$${this.values.push(value)}::${type}`
  }
}

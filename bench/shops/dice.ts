import { createHash } from 'node:crypto'
import { randomFrom } from '../random.ts'

export interface Dice {
  below(limit: number): number
  pick<Item>(items: Item[]): Item
  /** Early items come far more often, as words do in a language. */
  common<Item>(items: Item[]): Item
  token(length: number): string
}

/** The same key gives the same throws. */
export function diceFor(...key: (string | number)[]): Dice {
  const random = randomFrom(createHash('sha256').update(key.join(' ')).digest().readUInt32BE())
  const share = (): number => random() / 2 ** 24
  const below = (limit: number): number => Math.floor(share() * limit)
  return {
    below,
    pick: (items) => items[below(items.length)]!,
    common: (items) => items[Math.floor((items.length + 1) ** share()) - 1]!,
    token: (length) => repeated(length, () => below(36).toString(36)),
  }
}

export function repeated(count: number, make: (at: number) => string, separator = ''): string {
  return Array.from({ length: count }, (_, at) => make(at)).join(separator)
}

/** Pieces that come to about this size together. */
export function piecesOf(kb: number, make: () => string): string[] {
  const pieces: string[] = []
  for (let length = 0; length < kb * 1000; length += pieces.at(-1)!.length) pieces.push(make())
  return pieces
}

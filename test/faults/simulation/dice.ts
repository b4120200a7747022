import { hash } from 'node:crypto'

/** Random choices that follow from the seed alone. */
export function diceOf(seed: number) {
  let rolls = 0
  const next = () => hash('sha1', `${seed} ${rolls++}`, 'buffer').readUInt32BE() / 2 ** 32
  const between = (least: number, most: number) => least + Math.floor(next() * (most - least + 1))
  return {
    next,
    between,
    chance: (share: number) => next() < share,
    pick: <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)]!,
  }
}

export type Dice = ReturnType<typeof diceOf>

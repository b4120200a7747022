import { diceFor, repeated, type Dice } from './dice.ts'

const SYLLABLES = 'b d f g k l m n p r s t v z br st kl tr'
  .split(' ')
  .flatMap((start) => 'a e i o u an el or us'.split(' ').map((end) => start + end))

const WORDS = Array.from({ length: 4000 }, (_, at) => {
  const dice = diceFor('word', at)
  return repeated(2 + dice.below(2), () => dice.pick(SYLLABLES))
})

export function words(dice: Dice, count: number, separator = ' '): string {
  return repeated(count, () => dice.common(WORDS), separator)
}

export function title(dice: Dice, count: number): string {
  return words(dice, count).replace(/\b\w/g, (letter) => letter.toUpperCase())
}

/** Longer than any other word, so that it stands nowhere else in a page. */
export function personName(dice: Dice): string {
  const part = (): string => title(dice, 1) + repeated(2, () => dice.pick(SYLLABLES))
  return `${part()} ${part()}`
}

export function widened(text: string): string {
  return text.replaceAll('e', 'ě').replaceAll('s', 'š').replaceAll('l', 'ł')
}

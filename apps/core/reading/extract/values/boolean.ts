const YES = `true t yes y 1 on ✓ ✔ ☑ ✅ ja sí si sì sim oui tak ano áno da да так igen evet kyllä ναι
  wahr vrai verdadero verdadeiro vero waar はい 是 예 نعم כן`
const NO = `false f no n 0 off ✗ ✘ ☐ ❌ nein nee nej nei não nao non nie ne nu не нет ні nem hayır ei όχι
  falsch faux falso onwaar いいえ 否 아니요 아니오 لا לא`

const WORDS = new Map([
  ...YES.split(/\s+/).map((word) => [word, true] as const),
  ...NO.split(/\s+/).map((word) => [word, false] as const),
])

/** The whole text must be one such word: "No. 5" and "not yet" are neither true nor false. */
export function parseBoolean(text: string): boolean | null {
  if (text.length > 100) return null
  const word = text
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\/schema\.org\/|[.!]$|\ufe0f/g, '')
  return WORDS.get(word) ?? null
}

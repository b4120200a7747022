const WORDS = {
  /** Where a visitor collects things. */
  list: `cart basket bag trolley checkout wishlist wish compare comparison favorite favorites favourite favourites
    watchlist shortlist note subscription warenkorb wunschliste merkzettel merkliste panier favoris carrito cesta
    favoritos carrello preferiti carrinho winkelwagen winkelmand verlanglijst koszyk koszyka varukorg varukorgen kurv
    košíku sepete корзину избранное カート 购物车 購物車 장바구니`,
  add: `add buynow hinzufügen legen ajouter ajout añadir anadir agregar aggiungi adicionar toevoegen dodaj lägg ekle
    přidat добавить 追加 入れる 加入 담기`,
  /** What else is done to such a list. These are everyday words too: a shop may sell a clear bag. */
  edit: 'put move save toggle update change clear empty del',
  into: 'to in into au al ao do i в',
  /** Seldom anything but a command. */
  command: `delete remove destroy logout logoff signout signoff unsubscribe unfollow upvote downvote voteup votedown
    löschen entfernen abmelden ausloggen supprimer déconnexion deconnexion eliminar borrar elimina verwijderen uitloggen
    usuń wyloguj удалить выйти`,
  /** A command, or the name of a page: a parliament has a page for each vote. */
  doubtful: 'vote like dislike follow subscribe flag bookmark rate save compare abstimmen voter votar',
  filler: `the this my your it for from now up down all item items product products article job post comment account
    user login list shopping ajax button btn link icon action do den der zum zur aux a la el de nel に`,
}

export type WordKind = keyof typeof WORDS
export type Meaning = ReadonlySet<WordKind>

const KINDS = new Map<string, WordKind[]>()
for (const [kind, words] of Object.entries(WORDS) as [WordKind, string][]) {
  for (const word of words.split(/\s+/)) KINDS.set(word, [...(KINDS.get(word) ?? []), kind])
}

const LONGEST_PHRASE = 60
const NOTHING: Meaning = new Set()
const NEXT_WORD = new RegExp([...KINDS.keys()].toSorted((a, b) => b.length - a.length).join('|'), 'gy')

const { list, add, edit, command, doubtful } = WORDS
/** A quick test that most text fails. */
export const MAY_NAME_ACTION = new RegExp(
  [list, add, edit, command, doubtful, '(?:log|sign).?o buy notify markread']
    .join(' ')
    .replaceAll(/\s+/g, '|'),
  'i',
)

/**
 * The kinds of word in a label or in a part of a URL, however its words are joined: "Add to cart", `add_to_cart` or
 * `addToCart`. One that has any other word or a number is about something else, and means nothing here.
 */
export function meaningOf(phrase: string): Meaning {
  if (phrase.length > LONGEST_PHRASE) return NOTHING
  const joined = phrase.toLowerCase().replaceAll(/\(\d+\)|[^\p{L}\d]/gu, '')
  const words = joined.match(NEXT_WORD) ?? []
  return words.join('') === joined ? new Set(words.flatMap((word) => KINDS.get(word) ?? [])) : NOTHING
}

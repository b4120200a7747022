import { diceFor } from './dice.ts'

/**
 * What a shop's pages are made of. The figures follow statistics of 73 product pages of Scrapinghub's product
 * extraction benchmark. Any 100 shops in a row have the same spread.
 */
export interface Profile {
  scriptKb: number
  scripts: number
  stateKb: number
  styleKb: number
  svgKb: number
  menuLinks: number
  /** Runs of nested elements with text, such as filters, dialogs and the footer. */
  panels: number
  recommendations: number
  /** Spaces before each line of markup. */
  indent: number
  hasJsonLd: boolean
  hasMicrodata: boolean
  hasOpenGraph: boolean
  hasFormerPrice: boolean
  hasPricedRecommendations: boolean
  hasEmail: boolean
  hasPhone: boolean
  hasReviewAuthors: boolean
  /** Every page has a few characters beyond Latin-1. These shops have them in most words. */
  hasWideText: boolean
  /** Omitted and stray tags. This share and the next are chosen, not measured. */
  isSloppy: boolean
  /** Tags that overlap, for which a browser has to move elements. */
  isMisnested: boolean
}

/** From 0 to 99. Each trait ranks the shops in an order of its own. */
function rankOf(host: number, trait: string): number {
  const dice = diceFor(trait)
  const lots = Array.from({ length: 100 }, () => dice.below(2 ** 24))
  return lots.filter((lot) => lot < lots[host % 100]!).length
}

export function profileOf(host: number): Profile {
  const among = (trait: string, tenths: number[]): number => tenths[Math.floor(rankOf(host, trait) / 10)]!
  const percent = (trait: string, share: number): boolean => rankOf(host, trait) < share
  return {
    scriptKb: among('script', [1, 4, 8, 14, 16, 23, 36, 70, 190, 265]),
    scripts: among('script', [21, 27, 37, 43, 52, 61, 73, 83, 155, 196]),
    stateKb: among('state', [0, 0, 2, 3, 10, 19, 38, 71, 120, 185]),
    styleKb: among('style', [0, 3, 5, 10, 13, 51, 82, 128, 450, 750]),
    svgKb: among('svg', [0, 0, 0, 0, 2, 4, 13, 22, 90, 215]),
    menuLinks: among('markup', [60, 100, 130, 170, 220, 310, 430, 480, 850, 2100]),
    panels: among('markup', [10, 45, 55, 90, 100, 130, 130, 150, 150, 400]),
    recommendations: among('markup', [8, 12, 16, 24, 30, 36, 45, 60, 80, 170]),
    indent: among('indent', [0, 0, 2, 6, 8, 12, 16, 20, 28, 56]),
    hasJsonLd: percent('data', 52),
    hasMicrodata: percent('data', 80) && !percent('data', 43),
    hasOpenGraph: percent('openGraph', 71),
    hasFormerPrice: percent('formerPrice', 25),
    hasPricedRecommendations: percent('priced', 80),
    hasEmail: percent('contact', 36),
    hasPhone: percent('contact', 62) && !percent('contact', 15),
    hasReviewAuthors: percent('data', 12),
    hasWideText: percent('wide', 20),
    isSloppy: percent('sloppy', 20),
    isMisnested: percent('sloppy', 2),
  }
}

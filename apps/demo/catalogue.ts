export interface Product {
  slug: string
  sku: string
  name: string
  price: number
  /** The usual price, shown struck through while the product is on offer. */
  was: number | undefined
  isInStock: boolean
  /** Without it, the page only shows its facts. */
  hasJsonLd: boolean
}

interface Line {
  name: string
  /** One for each day, over and over. The first is the usual price. */
  prices: number[]
  soldOutOn?: number
  from?: number
  until?: number
  isPlain?: boolean
}

const LINES: Line[] = [
  { name: 'Copper kettle', prices: [49.9, 44.9, 39.9] },
  { name: 'Cast iron pan', prices: [34.5] },
  { name: 'Espresso machine', prices: [1299, 1299, 1199] },
  { name: 'Bread knife', prices: [27], soldOutOn: 2 },
  { name: 'Linen apron', prices: [22, 18.5, 18.5], isPlain: true },
  { name: 'Oak chopping board', prices: [31.25], isPlain: true },
  { name: 'Pepper mill', prices: [16.8] },
  { name: 'Egg timer', prices: [6.4], until: 1 },
  { name: 'Stoneware teapot', prices: [38], from: 2 },
]

export const POSTINGS = [
  {
    slug: 'packer',
    title: 'Warehouse packer',
    salary: 29_000,
    email: 'warehouse@practice-shop.example',
    phone: '+44 20 7946 0123',
  },
  {
    slug: 'buyer',
    title: 'Kitchenware buyer',
    salary: 41_000,
    email: 'given.surname@practice-shop.example',
    phone: '+44 20 7946 0456',
  },
]

export type Posting = (typeof POSTINGS)[number]

function productOf(line: Line, day: number): Product {
  const [usual = 0] = line.prices
  const price = line.prices[(day - 1) % line.prices.length] ?? usual
  return {
    slug: line.name.toLowerCase().replaceAll(' ', '-'),
    sku: `PS-${101 + LINES.indexOf(line)}`,
    name: line.name,
    price,
    was: price < usual ? usual : undefined,
    isInStock: line.soldOutOn !== day,
    hasJsonLd: !line.isPlain,
  }
}

export function productsOn(day: number): Product[] {
  return LINES.filter(({ from = 1, until = day }) => from <= day && day <= until).map((line) =>
    productOf(line, day),
  )
}

/** The price that only a script shows. */
export function dealOn(day: number): { name: string; price: number } {
  return { name: 'Mystery box', price: day % 2 === 1 ? 15 : 12.5 }
}

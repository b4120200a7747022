import type { Item } from './item.ts'

/** The part of schema.org's hierarchy that a type's name does not give away. */
const CHILDREN: Record<string, string> = {
  product:
    'productgroup productmodel productcollection individualproduct someproducts vehicle drug dietarysupplement',
  vehicle: 'car motorcycle busorcoach motorizedbicycle',
  offer: 'aggregateoffer offerforlease offerforpurchase',
  rating: 'aggregaterating employeraggregaterating endorsementrating',
  itemlist: 'breadcrumblist offercatalog',
  creativework:
    'article blog book chapter clip comment course creativeworkseries dataset digitaldocument episode game guide ' +
    'howto legislation map mediaobject menu movie musiccomposition musicplaylist musicrecording photograph ' +
    'conversation drawing learningresource manuscript message play poster quotation sheetmusic shortstory ' +
    'publicationissue publicationvolume review softwareapplication thesis visualartwork webpage webpageelement website',
  article: 'report socialmediaposting',
  socialmediaposting: 'blogposting discussionforumposting',
  blogposting: 'liveblogposting',
  book: 'audiobook',
  creativeworkseries: 'bookseries movieseries periodical podcastseries tvseries',
  periodical: 'newspaper',
  howto: 'recipe',
  mediaobject: 'audioobject imageobject videoobject datadownload',
  musicplaylist: 'musicalbum',
  softwareapplication: 'mobileapplication webapplication videogame',
  webpage: 'realestatelisting',
  event: 'festival hackathon courseinstance eventseries',
  organization: 'airline consortium corporation localbusiness ngo onlinebusiness performinggroup sportsteam',
  educationalorganization: 'collegeoruniversity school highschool middleschool elementaryschool preschool',
  onlinebusiness: 'onlinestore',
  performinggroup: 'musicgroup theatergroup dancegroup',
  place: 'accommodation administrativearea civicstructure landform localbusiness residence touristattraction',
  accommodation: 'apartment house room suite',
  house: 'singlefamilyresidence',
  administrativearea: 'city country state',
  civicstructure: 'airport beach hospital museum park stadiumorarena zoo',
  localbusiness:
    'automotivebusiness dentist employmentagency entertainmentbusiness financialservice foodestablishment ' +
    'governmentoffice healthandbeautybusiness homeandconstructionbusiness legalservice library lodgingbusiness ' +
    'medicalbusiness professionalservice realestateagent shoppingcenter sportsactivitylocation store travelagency',
  automotivebusiness: 'autodealer autorental autorepair gasstation',
  financialservice: 'accountingservice bankorcreditunion insuranceagency',
  foodestablishment:
    'bakery barorpub brewery cafeorcoffeeshop fastfoodrestaurant icecreamshop restaurant winery',
  healthandbeautybusiness: 'beautysalon dayspa hairsalon healthclub nailsalon',
  homeandconstructionbusiness: 'electrician generalcontractor locksmith plumber roofingcontractor',
  legalservice: 'attorney notary',
  lodgingbusiness: 'bedandbreakfast campground hostel hotel motel resort vacationrental',
  medicalbusiness: 'medicalclinic optician pharmacy physician',
}

/** Families whose members are named for them, as `NewsArticle` and `MusicEvent` are. */
const ENDINGS: [ending: string, parent: string][] = [
  ['newsarticle', 'newsarticle'],
  ['article', 'article'],
  ['event', 'event'],
  ['page', 'webpage'],
  ['store', 'store'],
  ['organization', 'organization'],
  ['review', 'review'],
  ['episode', 'episode'],
  ['pricespecification', 'pricespecification'],
]

const PARENTS = new Map<string, string[]>()
for (const [parent, children] of Object.entries(CHILDREN)) {
  for (const child of children.split(' ')) PARENTS.set(child, [...(PARENTS.get(child) ?? []), parent])
}

function descendsFrom(type: string, wanted: string): boolean {
  if (type === wanted) return true
  const parents = PARENTS.get(type)
  if (parents) return parents.some((parent) => descendsFrom(parent, wanted))
  const family = ENDINGS.find(([ending, parent]) => type !== parent && type.endsWith(ending))
  return family !== undefined && descendsFrom(family[1], wanted)
}

/** Whether the item has the type, given in lower case, or one of its subtypes. */
export function isA(item: Item, wanted: string): boolean {
  return item.types.some((type) => wanted === 'thing' || descendsFrom(type.toLowerCase(), wanted))
}

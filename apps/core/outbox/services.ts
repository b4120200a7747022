import type { ChannelType } from '../alerts/channel.ts'
import type { Message } from '../alerts/message.ts'

export interface Post {
  headers: Record<string, string>
  body: string
}

interface Service {
  post(message: Message): Post
  /** What the service's documentation says that a status means. A status listed here is never a success. */
  refusals: Record<number, string>
}

function json(body: object): Post {
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
}

/** RFC 2047, which ntfy reads in any header. No character of the text can then end the header. */
function encodedWord(text: string): string {
  return `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`
}

/** The services that take a message for people over HTTP. */
export const SERVICES: Record<Exclude<ChannelType, 'email' | 'webhook'>, Service> = {
  slack: {
    post: ({ title, body }) =>
      json({
        text: `${title}\n${body}`,
        mrkdwn: false,
        link_names: false,
        unfurl_links: false,
        unfurl_media: false,
      }),
    refusals: {
      403: 'Slack does not accept the token, or the workspace does not allow this post.',
      404: 'Slack does not know the webhook or its channel. It may have been removed.',
      410: 'The Slack channel is archived, or the webhook is disabled.',
    },
  },
  ntfy: {
    post: ({ title, body, link, isTrouble }) => ({
      headers: {
        'content-type': 'text/plain; charset=utf-8',
        'x-title': encodedWord(title),
        ...(link && { 'x-click': link }),
        ...(isTrouble && { 'x-tags': 'warning' }),
      },
      body,
    }),
    refusals: {
      401: "ntfy does not accept the URL's user, password or token.",
      403: 'The topic is protected. Put a user and password, or a token, that may write to it in the URL.',
      404: 'The URL must end in a topic of up to 64 letters, digits, dashes and underscores.',
      429: "ntfy's limit on messages has been reached.",
    },
  },
  apprise: {
    post: ({ title, body, isTrouble }) =>
      json({ title, body, type: isTrouble ? 'warning' : 'info', format: 'text' }),
    refusals: {
      204: 'Apprise has no configuration under that key, so it told no one.',
      404: 'The URL must end in /notify/KEY, with a key that Apprise knows.',
      424: 'Apprise could not reach one of its services, or none has the tag. Its log says which.',
    },
  },
}

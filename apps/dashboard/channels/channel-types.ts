import type { ChannelType } from '../../client/index.ts'

interface TypeWords {
  title: string
  /** Of the box that says where messages go. */
  label: string
  example: string
  hint: string
}

export const CHANNEL_TYPES: Record<ChannelType, TypeWords> = {
  slack: {
    title: 'Slack',
    label: 'Slack webhook URL',
    example: 'https://hooks.slack.com/services/…',
    hint: 'At api.slack.com/apps, create an app, turn on Incoming Webhooks, add one for your Slack channel, and copy its URL.',
  },
  email: {
    title: 'Email',
    label: 'Email addresses',
    example: 'team@company.example',
    hint: 'Separate several with commas. The service needs a mail server.',
  },
  ntfy: {
    title: 'ntfy',
    label: 'Topic URL',
    example: 'https://ntfy.sh/TOPIC',
    hint: 'Subscribe to the same topic in the ntfy app. For a protected topic, use https://:TOKEN@ntfy.sh/TOPIC.',
  },
  apprise: {
    title: 'Apprise',
    label: 'Apprise URL',
    example: 'http://apprise:8000/notify/KEY',
    hint: 'Your Apprise API passes messages on to Teams, Discord, Telegram and others.',
  },
  webhook: {
    title: 'Webhook',
    label: 'Webhook URL',
    example: 'https://tool.example/hook',
    hint: 'Your own program gets each alert as signed JSON.',
  },
}

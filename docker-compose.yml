# Put TREADLIGHT_API_KEYS and POSTGRES_PASSWORD in a file named .env, then: docker compose up -d
# docs/configuration.md describes the other variables.
name: treadlight

x-treadlight: &treadlight
  build:
    context: .
    target: ${IMAGE_TARGET:-service}
  init: true
  restart: unless-stopped
  stop_grace_period: 45s
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  DATABASE_URL: postgres://treadlight@postgres:5432/treadlight
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set it in .env to a secret, such as one from openssl rand -hex 24}
  REDIS_URL: redis://redis:6379
  TREADLIGHT_USER_AGENT: ${TREADLIGHT_USER_AGENT:-}
  TREADLIGHT_CONTACT_URL: ${TREADLIGHT_CONTACT_URL:-}
  TREADLIGHT_SIGNING_KEY_FILE: ${TREADLIGHT_SIGNING_KEY_FILE:-}
  TREADLIGHT_STANDBY_KEY_FILE: ${TREADLIGHT_STANDBY_KEY_FILE:-}
  TREADLIGHT_SIGNATURE_AGENT: ${TREADLIGHT_SIGNATURE_AGENT:-}
  TREADLIGHT_SIGNATURE_AGENT_FORM: ${TREADLIGHT_SIGNATURE_AGENT_FORM:-}
  TREADLIGHT_MIN_DELAY_MS: ${TREADLIGHT_MIN_DELAY_MS:-}
  TREADLIGHT_ALLOW_NETWORKS: ${TREADLIGHT_ALLOW_NETWORKS:-}
  TREADLIGHT_WEBHOOK_ALLOW_NETWORKS: ${TREADLIGHT_WEBHOOK_ALLOW_NETWORKS:-}
  TREADLIGHT_PROXY_URL: ${TREADLIGHT_PROXY_URL:-}
  TREADLIGHT_PUBLIC_URL: ${TREADLIGHT_PUBLIC_URL:-}
  TREADLIGHT_SMTP_URL: ${TREADLIGHT_SMTP_URL:-}
  TREADLIGHT_MAIL_FROM: ${TREADLIGHT_MAIL_FROM:-}
  TREADLIGHT_RETAIN_DAYS: ${TREADLIGHT_RETAIN_DAYS:-}
  TREADLIGHT_RETAIN_HISTORY_DAYS: ${TREADLIGHT_RETAIN_HISTORY_DAYS:-}
  TREADLIGHT_CONCURRENCY: ${TREADLIGHT_CONCURRENCY:-}
  TREADLIGHT_READ_THREADS: ${TREADLIGHT_READ_THREADS:-}
  TREADLIGHT_LOG_LEVEL: ${TREADLIGHT_LOG_LEVEL:-}

services:
  api:
    <<: *treadlight
    command: [api]
    environment:
      <<: *settings
      TREADLIGHT_API_KEYS: ${TREADLIGHT_API_KEYS:?Set it in .env to a secret, such as one from openssl rand -hex 24}
      TREADLIGHT_READ_KEYS: ${TREADLIGHT_READ_KEYS:-}
      TREADLIGHT_ADMIN_KEYS: ${TREADLIGHT_ADMIN_KEYS:-}
    ports: ['${PUBLISH_ON:-127.0.0.1:3000}:3000']
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:3000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *treadlight
    command: [worker]
    environment: *settings
    healthcheck:
      test: [CMD, treadlight, health]
      interval: 30s
      timeout: 15s
      start_period: 30s

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: treadlight
      POSTGRES_PASSWORD: *password
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, which the temporary server of the first start does not open.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, treadlight]
      interval: 5s
      retries: 12

  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction]
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  postgres:
  redis:

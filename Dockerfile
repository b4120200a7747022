# docker build .                      the service
# docker build --target chromium .    the service with a browser, for jobs that render

FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
# Prisma's client names the command line and TypeScript as optional peers, which --omit=dev alone keeps.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim AS base
ENV NODE_ENV=production TREADLIGHT_BIND=0.0.0.0 TREADLIGHT_DATA_DIR=/data
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/openapi.yaml ./
COPY --from=build /app/prisma prisma
COPY --from=build /app/dist dist
RUN ln -s /app/dist/apps/cli/main.js /usr/local/bin/treadlight && install -d -o node -g node /data
EXPOSE 3000
ENTRYPOINT ["treadlight"]
CMD ["serve"]

FROM base AS chromium
RUN apt-get update \
  && apt-get install -y --no-install-recommends chromium fonts-liberation \
  && rm -rf /var/lib/apt/lists/*
USER node

FROM base AS service
USER node

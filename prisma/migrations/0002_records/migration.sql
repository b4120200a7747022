-- DropIndex
DROP INDEX "deliveries_next_attempt_at_idx";

-- AlterTable
ALTER TABLE "jobs" ADD COLUMN     "headers_key" UUID,
ADD COLUMN     "records" JSON NOT NULL DEFAULT '{}',
ADD COLUMN     "settled_host" TEXT,
ADD COLUMN     "warning_count" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "warnings" JSON;

-- AlterTable
ALTER TABLE "job_hosts" ADD COLUMN     "findings" JSON NOT NULL DEFAULT '{}',
ADD COLUMN     "gap" JSON;

-- AlterTable
ALTER TABLE "pages" ADD COLUMN     "warnings" JSON;

-- AlterTable
ALTER TABLE "states" ADD COLUMN     "variant" UUID;

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "dropped_urls" JSON,
ADD COLUMN     "headers_key" UUID,
ADD COLUMN     "idempotency_key" TEXT,
ADD COLUMN     "overdue_at" TIMESTAMPTZ(3),
ADD COLUMN     "request_hash" TEXT,
ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "deliveries" ADD COLUMN     "channel" TEXT,
ADD COLUMN     "receiver" UUID,
ADD COLUMN     "record_ids" UUID[],
ALTER COLUMN "job_id" DROP NOT NULL;

-- CreateTable
CREATE TABLE "series" (
    "name" TEXT NOT NULL,
    "fields" JSON NOT NULL DEFAULT '[]',
    "indexed_fields" JSON NOT NULL DEFAULT '[]',

    CONSTRAINT "series_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "series_hosts" (
    "id" UUID NOT NULL,
    "series" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "headers" JSON NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "runs" INTEGER NOT NULL DEFAULT 0,
    "present" INTEGER NOT NULL DEFAULT 0,
    "gone" INTEGER NOT NULL DEFAULT 0,
    "unwatched" INTEGER NOT NULL DEFAULT 0,
    "healthy" JSON NOT NULL DEFAULT '{}',
    "warnings" JSON NOT NULL DEFAULT '[]',

    CONSTRAINT "series_hosts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "series_pages" (
    "series_host_id" UUID NOT NULL,
    "url_key" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "entry_key" UUID,
    "reach" UUID,
    "last_route" UUID,
    "meta" JSON,
    "rules" JSON NOT NULL,
    "digest" UUID,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "series_pages_pkey" PRIMARY KEY ("series_host_id","url_key")
);

-- CreateTable
CREATE TABLE "records" (
    "id" UUID NOT NULL,
    "series_key" UUID NOT NULL,
    "series_host_id" UUID NOT NULL,
    "key" JSON,
    "url_key" UUID NOT NULL,
    "fields" JSON NOT NULL,
    "digest" UUID NOT NULL,
    "rules" JSON,
    "state" TEXT NOT NULL,
    "missing" TEXT,
    "missing_since" TIMESTAMPTZ(3),
    "doubted_by" UUID,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "changed_at" TIMESTAMPTZ(3) NOT NULL,
    "gone_at" TIMESTAMPTZ(3),
    "is_indexed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "records_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "placements" (
    "series_host_id" UUID NOT NULL,
    "url_key" UUID NOT NULL,
    "record_id" UUID NOT NULL,
    "position" INTEGER,
    "digest" UUID NOT NULL,
    "is_ambiguous" BOOLEAN NOT NULL,

    CONSTRAINT "placements_pkey" PRIMARY KEY ("series_host_id","url_key","record_id")
);

-- CreateTable
CREATE TABLE "record_versions" (
    "id" BIGSERIAL NOT NULL,
    "record_id" UUID NOT NULL,
    "series_key" UUID NOT NULL,
    "series_host_id" UUID NOT NULL,
    "job_id" UUID,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "previous_seen_at" TIMESTAMPTZ(3),
    "state" TEXT NOT NULL,
    "kind" TEXT,
    "is_initial" BOOLEAN NOT NULL DEFAULT false,
    "page_url" TEXT NOT NULL,
    "fields" JSON NOT NULL,
    "diff" JSON,
    "snapshot_id" UUID,

    CONSTRAINT "record_versions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "record_values" (
    "record_id" UUID NOT NULL,
    "field_key" UUID NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "until" TIMESTAMPTZ(3),
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "value" BYTEA NOT NULL,

    CONSTRAINT "record_values_pkey" PRIMARY KEY ("record_id","field_key","since")
);

-- CreateTable
CREATE TABLE "backfills" (
    "host" TEXT NOT NULL,
    "series" TEXT NOT NULL DEFAULT '',
    "after" UUID,

    CONSTRAINT "backfills_pkey" PRIMARY KEY ("host","series")
);

-- CreateTable
CREATE TABLE "channels" (
    "name" TEXT NOT NULL,
    "destination" JSON NOT NULL,
    "last_attempt" JSON,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "pending_alerts" (
    "job_id" UUID NOT NULL,
    "claimed_until" TIMESTAMPTZ(3),

    CONSTRAINT "pending_alerts_pkey" PRIMARY KEY ("job_id")
);

-- CreateIndex
CREATE INDEX "series_hosts_series_host_idx" ON "series_hosts"("series", "host");

-- CreateIndex
CREATE INDEX "series_hosts_host_idx" ON "series_hosts"("host");

-- CreateIndex
CREATE INDEX "records_unindexed_idx" ON "records"("series_key", "first_seen_at", "id") WHERE (NOT is_indexed);

-- CreateIndex
CREATE INDEX "records_series_host_id_first_seen_at_id_idx" ON "records"("series_host_id", "first_seen_at", "id");

-- CreateIndex
CREATE INDEX "records_missing_idx" ON "records"("series_host_id") WHERE (missing IS NOT NULL);

-- CreateIndex
CREATE INDEX "placements_record_id_idx" ON "placements"("record_id");

-- CreateIndex
CREATE INDEX "record_versions_record_id_at_id_idx" ON "record_versions"("record_id", "at", "id");

-- CreateIndex
CREATE INDEX "record_versions_series_changes_idx" ON "record_versions"("series_key", "kind", "at", "id") WHERE (kind IS NOT NULL);

-- CreateIndex
CREATE INDEX "record_versions_host_changes_idx" ON "record_versions"("series_host_id", "kind", "at", "id") WHERE (kind IS NOT NULL);

-- CreateIndex
CREATE INDEX "record_values_current_idx" ON "record_values"("field_key", "value", "first_seen_at", "record_id", "since") WHERE (until IS NULL);

-- CreateIndex
CREATE INDEX "record_values_all_idx" ON "record_values"("field_key", "value", "first_seen_at", "record_id", "since", "until");

-- CreateIndex
CREATE UNIQUE INDEX "schedules_idempotency_key_key" ON "schedules"("idempotency_key");

-- CreateIndex
CREATE INDEX "deliveries_by_receiver" ON "deliveries"("receiver", "next_attempt_at", "id") WHERE (next_attempt_at IS NOT NULL);

-- What a Prisma schema cannot say.

-- Workers turn the stored page versions into records afterwards, so that the start does not wait for it.
INSERT INTO backfills (host)
SELECT host FROM hosts h WHERE (SELECT true FROM states WHERE host = h.host LIMIT 1);

INSERT INTO series (name)
SELECT series FROM jobs WHERE kind <> 'reextract' UNION SELECT series FROM schedules;

-- Format 1 stored no receiver, so each job's waiting deliveries count as one queue.
UPDATE deliveries SET receiver = job_id WHERE next_attempt_at IS NOT NULL;

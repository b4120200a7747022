-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "jobs" (
    "id" UUID NOT NULL,
    "name" TEXT,
    "series" TEXT NOT NULL,
    "kind" TEXT NOT NULL DEFAULT 'crawl',
    "source_job_id" UUID,
    "schedule_id" UUID,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "reason" JSON,
    "spec" JSON NOT NULL,
    "webhook_secret" TEXT,
    "idempotency_key" TEXT,
    "request_hash" TEXT,
    "pending" INTEGER NOT NULL DEFAULT 0,
    "fetched" INTEGER NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "new" INTEGER NOT NULL DEFAULT 0,
    "changed" INTEGER NOT NULL DEFAULT 0,
    "unchanged" INTEGER NOT NULL DEFAULT 0,
    "gone" INTEGER NOT NULL DEFAULT 0,
    "admitted" INTEGER NOT NULL DEFAULT 0,
    "tasks" INTEGER NOT NULL DEFAULT 0,
    "reserves" INTEGER NOT NULL DEFAULT 0,
    "health" JSON NOT NULL DEFAULT '{}',
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "started_at" TIMESTAMPTZ(3),
    "paused_at" TIMESTAMPTZ(3),
    "deadline_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),
    "deleted_at" TIMESTAMPTZ(3),
    "expired" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "job_hosts" (
    "job_id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "pending" INTEGER NOT NULL DEFAULT 0,
    "fetched" INTEGER NOT NULL DEFAULT 0,
    "skipped" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "admitted" INTEGER NOT NULL DEFAULT 0,
    "cap" INTEGER NOT NULL,
    "capped" BOOLEAN NOT NULL DEFAULT false,
    "blocked" BOOLEAN NOT NULL DEFAULT false,
    "trouble" JSON,
    "tasks" INTEGER NOT NULL DEFAULT 0,
    "open" BOOLEAN NOT NULL DEFAULT false,
    "failures_in_row" INTEGER NOT NULL DEFAULT 0,
    "spread_ms" INTEGER NOT NULL DEFAULT 0,
    "last_request_at" TIMESTAMPTZ(6),
    "last_page_at" TIMESTAMPTZ(6),
    "busy_until" TIMESTAMPTZ(3),
    "notes" JSON NOT NULL DEFAULT '{}',

    CONSTRAINT "job_hosts_pkey" PRIMARY KEY ("job_id","host")
);

-- CreateTable
CREATE TABLE "pages" (
    "id" BIGSERIAL NOT NULL,
    "job_id" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "url_key" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "depth" INTEGER NOT NULL,
    "meta" JSON,
    "outcome" TEXT NOT NULL DEFAULT 'pending',
    "reason_code" TEXT,
    "reason_message" TEXT,
    "http_status" SMALLINT,
    "final_url" TEXT,
    "change" TEXT,
    "diff" JSON,
    "state_id" UUID,
    "records" JSON,
    "snapshot_id" UUID,
    "fetched_at" TIMESTAMPTZ(3),

    CONSTRAINT "pages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tasks" (
    "id" BIGSERIAL NOT NULL,
    "job_id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "rank" BIGINT NOT NULL,
    "url" TEXT NOT NULL,
    "page_id" BIGINT,
    "file" TEXT,
    "state" JSON NOT NULL,

    CONSTRAINT "tasks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "job_sitemaps" (
    "job_id" UUID NOT NULL,
    "url_key" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "entries" INTEGER,
    "problem" TEXT,

    CONSTRAINT "job_sitemaps_pkey" PRIMARY KEY ("job_id","url_key")
);

-- CreateTable
CREATE TABLE "hosts" (
    "host" TEXT NOT NULL,
    "lane" TEXT NOT NULL,
    "policy" JSON NOT NULL DEFAULT '{}',
    "fence" INTEGER NOT NULL DEFAULT 0,
    "lease_until" TIMESTAMPTZ(3),
    "due_at" TIMESTAMPTZ(3),
    "woken_at" TIMESTAMPTZ(3),
    "wanted_until" TIMESTAMPTZ(3),
    "last_response_at" TIMESTAMPTZ(6),
    "hold_until" TIMESTAMPTZ(3),
    "hold_reason" TEXT,
    "memory" JSON NOT NULL DEFAULT '{}',
    "latency" JSON,
    "pause_ms" INTEGER,
    "pause_reason" TEXT,
    "blocked_at" TIMESTAMPTZ(3),
    "wall" JSON,

    CONSTRAINT "hosts_pkey" PRIMARY KEY ("host")
);

-- CreateTable
CREATE TABLE "site_files" (
    "id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "http_status" SMALLINT,
    "verdict" TEXT NOT NULL,
    "sha256" TEXT,
    "text" TEXT NOT NULL,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "site_files_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "requests" (
    "id" UUID NOT NULL,
    "job_id" UUID,
    "host" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "user_agent" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(6) NOT NULL,
    "duration_ms" REAL NOT NULL,
    "http_status" SMALLINT,
    "error" TEXT,
    "bytes" INTEGER NOT NULL,
    "saved_bytes" INTEGER,
    "waited_ms" DOUBLE PRECISION,
    "wait_reason" TEXT NOT NULL,
    "required_ms" INTEGER NOT NULL,
    "spacing_ms" INTEGER,
    "hold_ms" DOUBLE PRECISION,
    "robots_id" UUID,

    CONSTRAINT "requests_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "bodies" (
    "hash" TEXT NOT NULL,
    "codec" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "bodies_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "snapshots" (
    "id" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "url_key" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "variant" UUID NOT NULL,
    "body_hash" TEXT NOT NULL,
    "charset" TEXT,
    "headers" JSON NOT NULL,
    "redaction" SMALLINT,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "snapshots_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "copies" (
    "url_key" UUID NOT NULL,
    "variant" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "etag" TEXT,
    "last_modified" TEXT,
    "body" JSON NOT NULL,
    "readings" JSON NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "copies_pkey" PRIMARY KEY ("url_key","variant")
);

-- CreateTable
CREATE TABLE "states" (
    "id" UUID NOT NULL,
    "key" UUID NOT NULL,
    "series" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "final_url" TEXT,
    "final_host" TEXT,
    "records" JSON NOT NULL,
    "basis" JSON NOT NULL,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "gone_at" TIMESTAMPTZ(3),

    CONSTRAINT "states_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "schedules" (
    "id" UUID NOT NULL,
    "series" TEXT NOT NULL,
    "job" JSON NOT NULL,
    "webhook_secret" TEXT,
    "cron" TEXT,
    "timezone" TEXT NOT NULL DEFAULT 'UTC',
    "every_seconds" INTEGER,
    "spread_seconds" INTEGER,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "next_run_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "schedules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "schedule_runs" (
    "schedule_id" UUID NOT NULL,
    "slot" TIMESTAMPTZ(3) NOT NULL,
    "outcome" TEXT NOT NULL,
    "job_id" UUID,
    "message" TEXT,

    CONSTRAINT "schedule_runs_pkey" PRIMARY KEY ("schedule_id","slot")
);

-- CreateTable
CREATE TABLE "deliveries" (
    "id" UUID NOT NULL,
    "job_id" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "payload" JSON NOT NULL,
    "page_id" BIGINT,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" JSON NOT NULL DEFAULT '[]',
    "next_attempt_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "jobs_idempotency_key_key" ON "jobs"("idempotency_key");

-- CreateIndex
CREATE INDEX "jobs_series_id_idx" ON "jobs"("series", "id");

-- CreateIndex
CREATE INDEX "jobs_schedule_id_id_idx" ON "jobs"("schedule_id", "id");

-- CreateIndex
CREATE INDEX "jobs_status_id_idx" ON "jobs"("status", "id");

-- CreateIndex
CREATE INDEX "jobs_finished_at_idx" ON "jobs"("finished_at");

-- CreateIndex
CREATE INDEX "jobs_deleted_at_idx" ON "jobs"("deleted_at");

-- CreateIndex
CREATE INDEX "job_hosts_host_open_idx" ON "job_hosts"("host", "open");

-- CreateIndex
CREATE INDEX "pages_job_id_id_idx" ON "pages"("job_id", "id");

-- CreateIndex
CREATE INDEX "pages_snapshot_id_idx" ON "pages"("snapshot_id");

-- CreateIndex
CREATE UNIQUE INDEX "pages_job_id_url_key_key" ON "pages"("job_id", "url_key");

-- CreateIndex
CREATE INDEX "tasks_job_id_host_rank_id_idx" ON "tasks"("job_id", "host", "rank", "id");

-- CreateIndex
CREATE INDEX "tasks_file_idx" ON "tasks"("file");

-- CreateIndex
CREATE INDEX "hosts_lane_idx" ON "hosts"("lane");

-- CreateIndex
CREATE INDEX "hosts_due_at_idx" ON "hosts"("due_at");

-- CreateIndex
CREATE INDEX "hosts_lease_until_idx" ON "hosts"("lease_until");

-- CreateIndex
CREATE INDEX "site_files_origin_kind_id_idx" ON "site_files"("origin", "kind", "id");

-- CreateIndex
CREATE INDEX "requests_job_id_id_idx" ON "requests"("job_id", "id");

-- CreateIndex
CREATE INDEX "requests_host_started_at_idx" ON "requests"("host", "started_at");

-- CreateIndex
CREATE INDEX "snapshots_url_key_variant_first_seen_at_idx" ON "snapshots"("url_key", "variant", "first_seen_at");

-- CreateIndex
CREATE INDEX "snapshots_body_hash_idx" ON "snapshots"("body_hash");

-- CreateIndex
CREATE INDEX "snapshots_host_idx" ON "snapshots"("host");

-- CreateIndex
CREATE INDEX "copies_host_idx" ON "copies"("host");

-- CreateIndex
CREATE INDEX "states_key_first_seen_at_idx" ON "states"("key", "first_seen_at");

-- CreateIndex
CREATE INDEX "states_host_idx" ON "states"("host");

-- CreateIndex
CREATE INDEX "states_final_host_idx" ON "states"("final_host");

-- CreateIndex
CREATE INDEX "schedules_next_run_at_idx" ON "schedules"("next_run_at");

-- CreateIndex
CREATE INDEX "deliveries_job_id_id_idx" ON "deliveries"("job_id", "id");

-- CreateIndex
CREATE INDEX "deliveries_next_attempt_at_idx" ON "deliveries"("next_attempt_at");

-- AddForeignKey
ALTER TABLE "snapshots" ADD CONSTRAINT "snapshots_body_hash_fkey" FOREIGN KEY ("body_hash") REFERENCES "bodies"("hash") ON DELETE RESTRICT ON UPDATE RESTRICT;

-- AddForeignKey
ALTER TABLE "schedule_runs" ADD CONSTRAINT "schedule_runs_schedule_id_fkey" FOREIGN KEY ("schedule_id") REFERENCES "schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Bodies arrive compressed, so Postgres need not try again.
ALTER TABLE bodies ALTER bytes SET STORAGE EXTERNAL;

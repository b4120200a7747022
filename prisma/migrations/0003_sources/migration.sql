-- AlterTable
ALTER TABLE "jobs" ADD COLUMN     "inputs_started" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "inputs_total" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "job_hosts" ADD COLUMN     "session" JSON;

-- AlterTable
ALTER TABLE "pages" ADD COLUMN     "entry_key" UUID,
ADD COLUMN     "lineage" JSON,
ADD COLUMN     "page_number" INTEGER,
ADD COLUMN     "paging_end" JSON;

-- AlterTable
ALTER TABLE "requests" ADD COLUMN     "method" TEXT NOT NULL DEFAULT 'GET',
ADD COLUMN     "posted" JSON;

-- AlterTable
ALTER TABLE "snapshots" ADD COLUMN     "address_key" UUID;

-- AlterTable
ALTER TABLE "copies" ADD COLUMN     "address_key" UUID;

-- CreateTable
CREATE TABLE "job_entries" (
    "job_id" UUID NOT NULL,
    "position" INTEGER NOT NULL,
    "entry" JSON NOT NULL,

    CONSTRAINT "job_entries_pkey" PRIMARY KEY ("job_id","position")
);

-- CreateTable
CREATE TABLE "job_input_ranges" (
    "job_id" UUID NOT NULL,
    "origin" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "next" INTEGER NOT NULL,
    "stop" INTEGER NOT NULL,

    CONSTRAINT "job_input_ranges_pkey" PRIMARY KEY ("job_id","origin","position","stop")
);

-- CreateIndex
CREATE INDEX "snapshots_address_key_idx" ON "snapshots"("address_key") WHERE (address_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "copies_address_key_idx" ON "copies"("address_key") WHERE (address_key IS NOT NULL);

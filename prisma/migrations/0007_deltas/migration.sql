-- CreateTable
CREATE TABLE "deltas" (
    "hash" TEXT NOT NULL,
    "base_hash" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "deltas_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "pending_deltas" (
    "snapshot_id" UUID NOT NULL,
    "taken_until" TIMESTAMPTZ(3),

    CONSTRAINT "pending_deltas_pkey" PRIMARY KEY ("snapshot_id")
);

-- CreateTable
CREATE TABLE "retired_bases" (
    "id" BIGSERIAL NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "retired_bases_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "deltas_base_hash_idx" ON "deltas"("base_hash");

-- CreateIndex
CREATE UNIQUE INDEX "retired_bases_hash_key" ON "retired_bases"("hash");

-- AddForeignKey
ALTER TABLE "deltas" ADD CONSTRAINT "deltas_hash_fkey" FOREIGN KEY ("hash") REFERENCES "bodies"("hash") ON DELETE CASCADE ON UPDATE RESTRICT;

-- AddForeignKey
ALTER TABLE "deltas" ADD CONSTRAINT "deltas_base_hash_fkey" FOREIGN KEY ("base_hash") REFERENCES "bodies"("hash") ON DELETE RESTRICT ON UPDATE RESTRICT;

-- AddForeignKey
ALTER TABLE "retired_bases" ADD CONSTRAINT "retired_bases_hash_fkey" FOREIGN KEY ("hash") REFERENCES "bodies"("hash") ON DELETE CASCADE ON UPDATE RESTRICT;

-- Deltas arrive compressed, so Postgres need not try again.
ALTER TABLE deltas ALTER bytes SET STORAGE EXTERNAL;

# apt: chromium
# Postgres and pgvector come from conda-forge, through micromamba, unless POSTGRES_BIN names others.
npm run test:postgres -- --jobs 400

# apt: chromium
node ../shared/acceptance/drift.mjs

# apt: chromium
node ../shared/acceptance/promises.mjs

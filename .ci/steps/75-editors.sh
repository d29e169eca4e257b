# apt: chromium
# Real editors and pickers, from npm.
npm run test:editors

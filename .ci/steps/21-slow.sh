# apt: chromium
npm run test:slow

# apt: chromium git
npm test

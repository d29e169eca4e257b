# apt: chromium
npm start

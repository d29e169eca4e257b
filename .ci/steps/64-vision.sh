# apt: chromium fonts-dejavu-core fonts-liberation
npm run test:vision

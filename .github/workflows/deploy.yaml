name: Deploy

on:
  push:
    branches: [main]
  # For new exports in the raw prefix, which need no commit.
  workflow_dispatch:

permissions: {}

# An update that is cut short leaves its stack locked, so a later one waits.
concurrency:
  group: deploy-${{ github.ref }}
  cancel-in-progress: false

jobs:
  dev:
    if: vars.AWS_DEPLOY_ROLE != '' && github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/pulumi
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.AWS_DEPLOY_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
          role-duration-seconds: 21600
      - run: pulumi up --stack dev --yes --non-interactive
        env:
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}

  prod:
    needs: dev
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/pulumi
      - uses: aws-actions/configure-aws-credentials@e6de054238d6b7531b4efff3b6587d9aade6a06c # v6.2.3
        with:
          role-to-assume: ${{ vars.PROD_AWS_DEPLOY_ROLE || vars.AWS_DEPLOY_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
          role-duration-seconds: 21600
      - run: pulumi up --stack prod --yes --non-interactive
        env:
          PULUMI_BACKEND_URL: ${{ vars.PROD_PULUMI_BACKEND_URL || vars.PULUMI_BACKEND_URL }}

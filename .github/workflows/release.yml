name: Release

# A tag publishes a release. A run started by hand only builds and tests the files.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: linux-x64, asset: agb-linux-x64 }
          - { runner: ubuntu-24.04-arm, target: linux-arm64, asset: agb-linux-arm64 }
          - { runner: macos-15-intel, target: darwin-x64, asset: agb-darwin-x64 }
          - { runner: macos-15, target: darwin-arm64, asset: agb-darwin-arm64 }
          - { runner: windows-2025, target: windows-x64, asset: agb-windows-x64.exe }
          - { runner: windows-11-arm, target: windows-arm64, asset: agb-windows-arm64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      # npm has Deno for all six platforms.
      - run: npm install --global deno@2.9.6
      - run: deno task compile --target ${{ matrix.target }}
      - name: Smoke-test the executable and the install scripts
        run: deno test -A --no-check tests/packaging/executable_test.ts tests/packaging/install_test.ts
        env:
          AGB_EXECUTABLE: dist/${{ matrix.asset }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.asset }}
          path: dist/${{ matrix.asset }}
          if-no-files-found: error

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: npm install --global deno@2.9.6
      - run: deno task pack
      - name: Take out the licence notices, which cover the executables too
        run: tar -xzf dist/*.tgz --strip-components=1 package/dist/THIRD_PARTY_NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: |
            dist/*.tgz
            dist/THIRD_PARTY_NOTICES.txt
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, executable, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Add the install scripts and the checksums
        working-directory: dist
        run: |
          cp ../scripts/install.sh ../scripts/install.ps1 .
          sha256sum -- agb-* agentbridge-*.tgz install.* THIRD_PARTY_NOTICES.txt > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

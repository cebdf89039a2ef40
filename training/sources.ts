// The openly licensed packages that training data is drawn from. docs/model-card.md gives their licences.

const words = (list: string): string[] => list.trim().split(/\s+/)

export const DEBIAN_FONTS = words(`
  noto-cjk noto-cjk-extra noto-core noto-color-emoji wqy-microhei wqy-zenhei droid-fallback arphic-uming arphic-ukai
  arphic-gbsn00lp lxgw-wenkai smiley-sans babelstone-han cwtex-yen dejavu-core dejavu-extra liberation2 liberation wine
  crosextra-carlito crosextra-caladea firacode jetbrains-mono hack inconsolata anonymous-pro fantasque-sans mononoki go hermit
  agave monoid inter cantarell roboto-unhinted open-sans lato clear-sans urw-base35 cmu linuxlibertine paratype freefont-ttf
  sil-charis comic-neue oxygen nanum materialdesignicons-webfont font-awesome powerline symbola
`).map(name => `fonts-${name}`)

export const DEBIAN_BITMAP_FONTS = words('xfonts-wqy xfonts-base xfonts-75dpi xfonts-terminus')

export const LOCALES = words('zh-cn zh-tw de fr es pt-br it pl cs tr sv vi ru uk el ja ko ar he th hi')

export const DEBIAN_TEXT = [
  ...words(`
    libpython3.11-stdlib python3-django golang-1.19-src rust-src libstdc++-12-dev libruby3.1 perl-modules-5.36 php-twig
    node-axios npm bash-completion ansible-core postgresql-15 python3.11-doc git-doc manpages-zh
    debian-reference-zh-cn debian-reference-zh-tw fortunes-zh fortunes python3-jieba wamerican openjdk-17-source
  `),
  ...LOCALES.map(locale => `libreoffice-l10n-${locale}`),
]

export const DEBIAN_PHOTOS = words('mate-backgrounds')

export const MONOSPACE_FONTSOURCE = words(`
  cascadia-code cascadia-mono source-code-pro roboto-mono ibm-plex-mono ubuntu-mono ubuntu-sans-mono victor-mono geist-mono
  noto-sans-mono fira-mono inconsolata space-mono red-hat-mono dm-mono overpass-mono courier-prime iosevka commit-mono
  monaspace-neon monaspace-radon maple-mono intel-one-mono fragment-mono sometype-mono reddit-mono spline-sans-mono
  google-sans-code m-plus-1-code lekton
`)

export const PROPORTIONAL_FONTSOURCE = words(`
  source-sans-3 ibm-plex-sans ubuntu fira-sans nunito-sans nunito montserrat poppins work-sans dm-sans public-sans geist
  rubik mulish hind barlow manrope figtree libre-franklin raleway atkinson-hyperlegible roboto-condensed oswald
  istok-web mukta sarabun albert-sans lexend merriweather lora source-serif-4 pt-serif gelasio eb-garamond playfair-display
  roboto-slab libre-baskerville
`)

export const HANDWRITING_FONTSOURCE = words(`
  caveat indie-flower shadows-into-light homemade-apple reenie-beanie dancing-script la-belle-aurore nothing-you-could-do
`)

export const CHINESE_FONTSOURCE = words('zcool-xiaowei zcool-qingke-huangyou ma-shan-zheng')

export const NPM_PACKAGES = [
  ...[...MONOSPACE_FONTSOURCE, ...PROPORTIONAL_FONTSOURCE, ...HANDWRITING_FONTSOURCE, ...CHINESE_FONTSOURCE]
    .map(name => `@fontsource/${name}`),
  '@ibm/plex-sans-sc',
  '@vscode/codicons',
  'bootstrap-icons',
  'boxicons@2.1.4',
  'devicons@1.8.0',
]

- insert:
    - id: readshot
      name: dsh-readshot

# Admit Retina and long screenshots, and store them unshrunk. A host ignores the keys that it does not know.
- id: attachment-local
  config:
    maxImageBytes: 52428800
    maxImageDimension: 65535
    maxImagePixels: 100000000
    normalizedImageMaxBytes: 52428800
    normalizedImageMaxDimension: 65535
    normalizedImageMaxPixels: 100000000

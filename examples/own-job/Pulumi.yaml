name: own-job
description: A second pipeline, built from the components of chatlake
runtime: go
plugins:
  providers:
    - name: chatlake
      path: ../../provider

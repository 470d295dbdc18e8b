# With no rawDir or rawUri, the job reads what you upload to the output rawUri.
config:
  aws:region: us-east-2
  chatlake:protect: true

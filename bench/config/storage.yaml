extensions:
  file_storage:
    directory: .
processors:
  run_failure:
    storage: file_storage
service:
  extensions: [file_storage]

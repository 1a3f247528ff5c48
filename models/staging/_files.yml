models:
  - name: stg_ip_feed__files
    description: &description One row per file that the source has ever had.
    columns: &columns
      - name: source_file
        description: >
          The file's path below the source's folder, less `.gz`, `.bz2`, `.xz` or `.zst`: its identity.
      - name: folder
        description: The source's folder.
      - name: file_name
        description: The file's path below that folder, as it is named on disk.
      - {name: file_format, description: "The file's extension before any `.gz` or the like, in lower case."}
      - name: path
        description: >
          The file's full path; null once it has been deleted. In object storage, the path of its
          local copy, which is there after `fetch_files`.
      - name: read_path
        description: The full path, escaped for DuckDB's readers, which take paths as patterns.
      - {name: byte_count, description: "The file's size on disk, in bytes."}
      - name: modified_at
        description: When it was last written, in UTC.
      - name: signature
        description: >
          The file's size and its times or ETag. While they stay the same, it is not read again for its
          checksum.
      - name: checksum
        description: A checksum of its unpacked content.
      - name: problem
        description: Why it cannot be read. Always null once the run has succeeded.
      - name: is_present
        description: Whether it is still in the folder.
      - name: is_withdrawn
        description: Whether `withdraw` was run on this content.
      - name: version
        description: What is to be staged from it; null leaves what is staged as it is.

  - {name: stg_pageviews__files, description: *description, columns: *columns}
  - {name: stg_page_summaries__files, description: *description, columns: *columns}
  - {name: stg_telemetry__files, description: *description, columns: *columns}

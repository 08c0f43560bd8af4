# Example Prometheus rules. Scrape /metrics with a viewer's token.
groups:
  - name: samekey
    rules:
      - alert: SamekeyCannotReachItsDatabase
        expr: samekey_database_up == 0
        for: 2m
      - alert: SamekeyIsTurningRecordsAway
        expr: sum(rate(samekey_http_request_duration_seconds_count{route="/ingest/:source",status="503"}[5m])) > 0
        for: 10m
      - alert: SamekeyIsBehind
        expr: max(samekey_judging_lag_seconds) > 60
        for: 10m
      - alert: SamekeyIsRejectingRecords
        expr: sum by (source) (rate(samekey_ingested_records_total{result="rejected"}[15m])) > 0
        for: 30m
      - alert: SamekeyCannotJudgeSomeKeys
        expr: max(samekey_set_aside) > 0
      - alert: SamekeyDeliveriesAreFailing
        expr: max(samekey_recent_deliveries{result="failed"}) > 0 and max(samekey_recent_deliveries{result="taken"}) == 0
        for: 10m
      - alert: SamekeyHasOpenDuplicates
        expr: max(samekey_open_cases{kind="duplicate"}) > 0
        for: 4h

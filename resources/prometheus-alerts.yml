# Example rules for the metrics of "tidemark-cli watch --metrics".
groups:
  - name: tidemark
    rules:
      - alert: RedisRefusesWrites
        expr: tidemark_finding{id=~"writes_refused|writes_blocked"} == 1
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.server }} is refusing writes"}
      - alert: RedisOverRedLine
        expr: tidemark_finding{id="over_red_line", severity="critical"} == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.server }} is over its red line"}
      - alert: RedisNextDeployWontFit
        expr: tidemark_finding{id="deploy_wont_fit"} == 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "The next deploy will not fit on {{ $labels.server }} as it is"}
      - alert: RedisHoldsDeadGenerations
        expr: tidemark_dead_bytes > 0.1 * sum without (node) (tidemark_memory_used_bytes)
        for: 2h
        labels: {severity: warning}
        annotations: {summary: "Dead generations hold {{ $value | humanize1024 }}B on {{ $labels.server }}"}
      - alert: RedisNotWatched
        expr: tidemark_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Tidemark cannot reach {{ $labels.server }}"}

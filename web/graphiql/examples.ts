/** The tabs that GraphiQL opens on. Each works on any store, an empty one included. */
export const EXAMPLES = [
  `# When do tracks wear out? Run this with Ctrl-Enter.
query Curve {
  exposureCurve(range: { last: 40 }) {
    histories
    fit {
      shape
      peak
      decline
    }
    points {
      exposure
      probability
    }
  }
}
`,
  `# Whose tracks wear out most?
query Artists {
  exposureCurves(by: { field: ARTIST }, orderBy: DECLINE, first: 5) {
    label
    curve {
      histories
      fit {
        shape
        decline
      }
    }
  }
}
`,
  `# Listens a user, week by week. Compare only complete weeks.
query Trend {
  trend(metric: { metric: LISTENS }) {
    week
    complete
    mean
    interval {
      lower
      upper
    }
  }
}
`,
  `# A metric of your own: minutes for each listen. defineMetric gives one a name.
query DefinedMetric {
  trend(
    metric: {
      define: {
        measure: { tally: MINUTES, events: { listened: true } }
        per: { tally: COUNT, events: { listened: true } }
      }
    }
  ) {
    week
    complete
    mean
  }
}
`,
  `# Ship or not?
query Experiments {
  experiments {
    name
    running
    readout {
      decision {
        action
        reason
      }
    }
  }
}
`,
  `# What the store holds.
query Overview {
  overview {
    simulated
    users
    events
    surfaces
    models {
      kind
      surface
    }
  }
}
`,
];

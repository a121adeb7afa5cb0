"""Third-party apps with seeded data, judged by what their back ends store."""

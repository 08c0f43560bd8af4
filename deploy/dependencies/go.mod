// A module of its own, so that users of the kit need none of this.
module github.com/samekey/samekey/deploy/dependencies

go 1.26.0

require github.com/google/licensecheck v0.3.1

// The settings of an audit, kept in .bulkhead/config.yaml or named with --config.
// A target's own copy applies only under --trust. Paths are globs that start at
// the target's root.
package config

#Config: {
	// The version of this format.
	version!: 1
	// Paths that are not read. The summary lists them as not examined.
	exclude?: [...#Text]
	// The severity to give every finding of a rule, by rule id.
	severity?: [string]: "info" | "low" | "medium" | "high" | "critical"
	// Findings of less confidence are left out, and fail nothing. --min-confidence overrides it.
	minConfidence?: "low" | "medium" | "high"
	// Workloads to grade as guests, whatever their facts show.
	guests?: [...#Selector]
	// Workloads that only look like guests.
	notGuests?: [...#Selector]
	// The organisation's own hosts: names, *.name, **.name. Traffic may be sent or redirected to them.
	hosts?: [...#Text]
	// Globs for variables that hold a credential although their name does not say so.
	secretNames?: [...#Text]
	exceptions?: [...#Exception]
}

#Selector: {
	path!: #Text
	// Globs for the names of services, containers or jobs. Absent means all in the file.
	subjects?: [...#Text]
}

// An exception accepts the findings of one rule in one place. They stay visible as accepted.
#Exception: {
	rule!: #Text
	path!: #Text
	// Narrows the exception to one subject, by a glob for its name.
	subject?: #Text
	// Narrows the exception to one finding.
	fingerprint?: #Text
	reason!:      #Text
	owner?:       #Text
	// The last day on which the exception holds.
	expires?: #Date
}

// #Text is some text.
#Text: =~#"\S"#

// #Date is a date such as 2030-01-31.
#Date: =~#"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$"#

// An organisation's own rules, named with --rules.
package rules

#Rules: {
	// The rules by id, such as "acme/own-registry". The part before the slash is the organisation's own.
	rules!: [string]: #Rule
}

#Rule: {
	severity!: "info" | "low" | "medium" | "high" | "critical"
	// The sentence that starts each finding.
	message!: #Text
	fix?:     #Text
	// The reason, for `explain` and reports.
	why?: #Text
	// A constraint on `sandbox`, `egress`, `identity` and `control` of the policy that describes each guest.
	require!: _
}

// #Text is some text.
#Text: =~#"\S"#

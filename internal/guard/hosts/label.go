package hosts

// Label names the site of an address for a person to read.
func Label(address string) string {
	host, err := FromURL(address)
	if err != nil {
		return "this page"
	}
	return host.String()
}

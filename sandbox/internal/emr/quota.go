package emr

// Quota is how many vCPUs each account may use at once in a region.
func (s *Service) Quota() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.quota
}

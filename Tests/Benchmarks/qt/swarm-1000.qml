Swarm { count: 1000 }

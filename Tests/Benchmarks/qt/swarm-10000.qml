Swarm { count: 10000 }
